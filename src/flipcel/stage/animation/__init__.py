"""What sprites show as time passes: their art, their reels of cels, and playback for whole arrays."""
