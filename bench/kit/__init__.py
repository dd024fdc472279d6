"""The modules behind `bench/run`."""
