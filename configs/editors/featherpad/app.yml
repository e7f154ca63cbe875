contractVersion: 1.0.0
app: {name: FeatherPad, processNames: [featherpad]}
windows:
  main: {className: featherpad}
controls:
  editor: {windowId: main, uia: {controlType: Edit, occurrence: 1}}
  search_box: {windowId: main, uia: {name: Search, controlType: Edit}}
  match_case: {windowId: main, uia: {name: Match Case, controlType: CheckBox}}
  file_menu: {windowId: main, ocr: {text: File}}
  new_item: {windowId: main, uia: {name: New, controlType: MenuItem}}
  save_button: {windowId: main, uia: {name: Save, controlType: Button}}
  open_button: {windowId: main, uia: {name: Open, controlType: Button}}
  second_tab: {windowId: main, uia: {controlType: TabItem, occurrence: 2}}
