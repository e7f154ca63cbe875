contract: app.yml
env: {HOME: $HOLDCUE_CASE_DIR/work, GSETTINGS_BACKEND: memory}
setup: mkdir -p work
cleanup: rm -r work
launch: featherpad --standalone
steps:
  - type: search_box
    text: 蕨类
    assert: [{control: search_box, value: 蕨类}, {control: editor, value: ""}]
  - click: match_case
    assert: {control: match_case, checked: true}
  - hover: open_button
    assert: {ocrText: Open a file}
