events_sources += files(
  'choose.c',
  'constructors.c',
)
events_sources += files(
  'aux.c',
  'control.c',
  'core.c',
  'event.c',
  'explain.c',
  'filter.c',
  'mapping.c',
  'output.c',
  'overflow.c',
  'pool.c',
  'port.c',
  'schedule.c',
  'self.c',
  'self_stack.c',
  'self_usage.c',
  'task.c',
)
subdir('timer')
