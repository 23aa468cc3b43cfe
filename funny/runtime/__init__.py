"""What every model needs: the device, the Hub, checkpoints and the models' thread."""
