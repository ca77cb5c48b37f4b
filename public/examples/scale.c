// Compiled for each architecture, with the flags
// above, and linked into the main file.
float scale(float x) { return x * 0.5f; }
