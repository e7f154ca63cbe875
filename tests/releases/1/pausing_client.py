import json
import sys

import msgpack
import zmq

with open(sys.argv[1]) as file:
    run = json.load(file)
bus = zmq.Context().socket(zmq.DEALER)
bus.curve_serverkey = run["server_key"].encode()
bus.curve_publickey = run["public_key"].encode()
bus.curve_secretkey = run["secret_key"].encode()
bus.connect(run["endpoint"])

bus.send(msgpack.packb({"type": "hello", "protocol": 1}))
bus.send(msgpack.packb({"type": "pause"}))
while True:
    message = msgpack.unpackb(bus.recv())["message"]
    status = message["status"] if message["type"] == "snapshot" else message
    if status.get("state") in ("Paused", "Idle"):
        print(json.dumps(status))
        break
