"""Makes a product row's carousel or poster, with the drawing and the layout gate of its videos."""
