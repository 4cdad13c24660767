"""What reviewers decide, and the queues that they decide it from."""
