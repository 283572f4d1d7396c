"""What sprites show as time passes: their art, their cel tables of cels, and playback for whole arrays."""
