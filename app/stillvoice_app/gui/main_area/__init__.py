"""The right-hand side: the welcome page, a job's arriving text, a saved transcript, or Record."""
