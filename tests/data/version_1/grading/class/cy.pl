process(
