rest:

# Serves /ojl and pushes operators' replies.
rasa_ojl.OjlChannel:
