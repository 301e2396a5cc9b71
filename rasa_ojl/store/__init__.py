"""The database that servers, learners and operators share."""
