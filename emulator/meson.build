# The machine and its device models are part of libsonde. Their headers are "emulator/NAME.h".
emulator_sources = []
emulator_sources += files('encoders/encoder.c', 'encoders/etm3.c', 'encoders/etm4.c', 'encoders/view.c')
