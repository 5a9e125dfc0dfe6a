foreach name : [
  'event_attributes',
]
  executable(name, name + '.c', include_directories: public_includes, link_with: libsonde_events)
endforeach
executable('list-samples', 'list-samples.c', include_directories: public_includes,
  link_with: libsonde)

executable('hotspots', 'hotspots.c', override_options: ['b_sanitize=none'])
