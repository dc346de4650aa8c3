calls:
  - name: hello reports the versions
    op: hello
    payload: {protocol: {min: 1, max: 1}}
    result: {protocol: 1, storage: 5, abi: 1}
  - name: no protocol in common
    op: hello
    payload: {protocol: {min: 2, max: 3}}
    error: {code: UNSUPPORTED_PROTOCOL}
  - name: a required zero is sent
    op: hello
    payload: {protocol: {min: 0, max: 1}}
    result: {protocol: 1}
  - name: nothing to cancel
    op: cancel
    payload: {id: absent}
    result: {cancelled: false}
  - name: an unknown operation
    op: clasify
    payload: {}
    error: {code: UNKNOWN_OPERATION}
  - name: an unknown field
    op: hello
    payload: {protocl: {}}
    error: {code: INVALID_REQUEST}
  - name: a value of the wrong type
    op: hello
    payload: {timeoutMs: soon}
    error: {code: INVALID_REQUEST}
  - name: one rule
    op: rules
    payload: {id: ck.default-removed}
    result: {rules: [{id: ck.default-removed, level: major}]}
  - name: every rule
    op: rules
    payload: {}
    result: {}
