"""The appliance on a real kernel: run with `make vm-test`, as root. Not part of pytest."""
