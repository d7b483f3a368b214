"""What the rankers and the news model are built from: text features, learners, the encoder and the model format.

Nothing here knows of Django. Trained models are arrays, so scoring needs no library that trains.
"""
