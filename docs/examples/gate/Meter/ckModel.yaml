modelId: Meter-1.1.0
description: What a meter reports
