apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tidehost
spec:
  fleetName: tidehost
  policy:
    type: List
    # All three count parties, over the whole fleet.
    list:
      key: parties
      bufferSize: 50
      minCapacity: 50
      maxCapacity: 1000
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 5
