contract: app.yml
env: {HOME: $HOLDCUE_CASE_DIR/work, GSETTINGS_BACKEND: memory}
setup: mkdir -p work
cleanup: rm -r work
launch: featherpad --standalone
steps:
  - click: file_menu
    assert: [{control: new_item, enabled: true}, {control: second_tab, absent: true}]
  - click: new_item
    assert: {control: second_tab, absent: false}
