"""The BiLSTM tagger: `training` makes one in TensorFlow, and `model` serves it without."""
