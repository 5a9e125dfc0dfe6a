# Programs that watch themselves, with libsonde-events alone.
foreach name : ['change_period', 'count_region', 'event_attributes', 'last_faults', 'poll_samples',
                'sample_self']
  executable(name, name + '.c', include_directories: public_includes, link_with: libsonde_events)
endforeach

foreach name : ['count_instructions', 'flight_recorder', 'hottest_stack', 'list_samples',
                'manual_trace', 'raw_trace', 'read_aux']
  executable(name, name + '.c', include_directories: public_includes, link_with: libsonde,
    dependencies: dependency('threads'))
endforeach

# Programs to profile.
foreach name : ['checksum', 'hotspots', 'waiting']
  executable(name, name + '.c', dependencies: dependency('threads'),
    override_options: ['b_sanitize=none'])
endforeach
