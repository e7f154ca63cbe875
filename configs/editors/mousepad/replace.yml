contract: app.yml
env: {HOME: $HOLDCUE_CASE_DIR/work, GSETTINGS_BACKEND: memory}
setup: mkdir -p work
cleanup: rm -r work
launch: mousepad --disable-server
steps:
  - type: editor
    text: one fern, 两株 fern
    assert: {control: editor, valueContains: 两株}
  - click: search_menu
    assert: {control: replace_item, enabled: true}
  - click: replace_item
    assert: {control: find_button, enabled: false}
  - type: search_for
    text: fern
    assert: {control: find_button, enabled: true}
  - type: replace_with
    text: oak
    assert: [{control: search_for, value: fern}, {control: replace_with, value: oak}]
  - click: replace_all
    assert: {control: replace_all, checked: true}
  - click: replace_button
    assert: {control: editor, value: "one oak, 两株 oak"}
