"""A whole Gaiya on one machine, against a Discord and a publisher on loopback. The tests use it too."""
