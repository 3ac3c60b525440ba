"""Reading the few likeliest sentences word by word, when the weighing leaves a doubt."""
