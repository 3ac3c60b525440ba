"""The life of a turn: settings, the Redis store, queues, jobs, dialogue and supervision."""
