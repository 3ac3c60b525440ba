"""Words as reports and questions share them: concepts, cues, numbers and days."""
