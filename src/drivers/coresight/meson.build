events_sources += files(
  'buffer.c',
  'device.c',
  'etm3.c',
  'etm4.c',
  'etr.c',
  'manual.c',
  'path.c',
  'pmu.c',
  'source.c',
  'system.c',
  'terms.c',
)
