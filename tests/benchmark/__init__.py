"""Speed and accuracy compared with other libraries. See docs/speed.md and docs/accuracy.md."""
