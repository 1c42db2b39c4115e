# A backend creates one of these for each party, with that party's name in addValues.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  # A pod that has parties comes first, so that the others can go.
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: tidehost
      matchExpressions: &staying
        - { key: tidehost/drain, operator: DoesNotExist }
        - { key: agones.dev/sdk-draining, operator: DoesNotExist }
      lists:
        parties:
          minAvailable: 1
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: tidehost
      matchExpressions: *staying
      lists:
        parties:
          minAvailable: 1
  # The fullest comes first.
  priorities:
    - type: List
      key: parties
      order: Ascending
  lists:
    parties:
      addValues: [party-1]
