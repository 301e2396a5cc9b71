"""A Rasa plugin that makes an assistant learn on the job."""
