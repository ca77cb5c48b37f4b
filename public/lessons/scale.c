float scale(float x) { return x * 0.3f; }

// Nothing calls this one.
float shift(float x) { return x + 3; }
