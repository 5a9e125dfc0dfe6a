foreach name : [
  'change_period',
  'count_region',
  'event_attributes',
  'sample_self',
]
  executable(name, name + '.c', include_directories: public_includes, link_with: libsonde_events)
endforeach
executable('list-samples', 'list-samples.c', include_directories: public_includes,
  link_with: libsonde)

executable('hotspots', 'hotspots.c', override_options: ['b_sanitize=none'])
executable('flight_recorder', 'flight_recorder.c', include_directories: public_includes,
  link_with: libsonde, dependencies: dependency('threads'))
executable('count-instructions', 'count-instructions.c', include_directories: public_includes,
  link_with: libsonde)
executable('waiting', 'waiting.c', dependencies: dependency('threads'),
  override_options: ['b_sanitize=none'])
executable('manual-trace', 'manual-trace.c', include_directories: public_includes,
  link_with: libsonde)
