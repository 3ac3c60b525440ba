"""Everything that Gaiya keeps in Redis."""
