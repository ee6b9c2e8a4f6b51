# Settings for actions.retap.
bindings every_key.toml
rates 30hz 59.94hz vary(24hz,144hz,seed=7) hitch(60hz,at=90ms,for=120ms)
phases 2
sampler timed
