events_sources += files('buffer.c', 'collect.c', 'driver.c')
