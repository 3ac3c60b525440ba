"""What Gaiya knows about one domain, and the analyser that applies it."""
