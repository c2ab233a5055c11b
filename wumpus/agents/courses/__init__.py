"""Python agents from UC Irvine's and Larry Holder's simulators."""
