# The machine and its device models are part of libsonde. Their headers are "emulator/NAME.h".
emulator_sources = []
