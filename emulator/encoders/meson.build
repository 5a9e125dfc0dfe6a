emulator_sources += files('encoder.c', 'etm3.c', 'etm4.c', 'tracer.c', 'view.c')
