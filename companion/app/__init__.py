"""The running program: the loop, its state, the camera watcher and the threads around them."""
