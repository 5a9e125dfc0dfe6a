emulator_sources += files('model.c', 'sampling.c')
