"""Results about vectors: linear classes, gradient descent, and Gaussian noise."""
