formatVersion: 1
name: An order
description: Every key of a case
contract: contract.yml
window: main
launch: [chromium, orders.html]
launchTimeoutMs: 9000
timeoutMs: 2000
logFile: case.log
steps:
  - {type: name_box, text: 张三, append: true, assert: sent, description: Fill it in}
  - {click: {text: Send order, occurrence: 1}, mouse: true, timeoutMs: 500, assert: [sent, {ocrText: Done}]}
  - {double_click: name_box, assert: {windowTitleContains: Orders}}
  - {hotkey: ctrl+s, window: main, assert: sent}
  - {scroll: name_box, delta: 240, assert: sent}
  - {read: name_box}
