events_sources += files(
  'alarm.c',
  'host.c',
  'loop.c',
  'maps.c',
  'pmu.c',
  'procfs.c',
  'registers.c',
  'restart.c',
  'sampler.c',
  'tasks.c',
)
