"""scikit-learn's *metadata routing*, by which a pipeline asks each step if it takes sample_weight.

A step that does not answer is not given the weights. scikit-learn is used only if it is loaded.
"""

import sys
from typing import Any

from ...errors import RegressionError

UNCHANGED = "$UNCHANGED$"  # scikit-learn's default value for a request

type Request = bool | str | None


def build_default_requests() -> Any:
    """Return the MetadataRequest of scikit-learn's own LinearRegression."""
    if not (routing := sys.modules.get("sklearn.utils.metadata_routing")):
        raise RegressionError("Metadata routing requires scikit-learn. Import sklearn first.")
    requests = routing.MetadataRequest(owner="LinearRegression")
    for method in "fit", "score":
        request = routing.MethodMetadataRequest("LinearRegression", method, {"sample_weight": None})
        if hasattr(request, "add_auto_request"):  # new in 1.10; before it, the user had to ask
            request.add_auto_request("sample_weight")
        setattr(requests, method, request)
    return requests


def set_weight_request(estimator: Any, method: str, sample_weight: Request) -> None:
    """Record whether the `method` of `estimator` takes weights, or under which other name."""
    sklearn = sys.modules.get("sklearn")
    if not sklearn or not sklearn.get_config()["enable_metadata_routing"]:
        raise RegressionError(
            f"set_{method}_request requires metadata routing. Call "
            "sklearn.set_config(enable_metadata_routing=True) first."
        )
    if isinstance(sample_weight, str) and sample_weight == UNCHANGED:
        return
    if not (isinstance(sample_weight, bool | str | None) and str(sample_weight).isidentifier()):
        raise RegressionError(
            f"sample_weight must be True, False, None or an identifier; got {sample_weight!r:.60}."
        )
    requests = estimator.get_metadata_routing()
    getattr(requests, method).add_request(param="sample_weight", alias=sample_weight)
    estimator._metadata_request = requests  # the attribute that sklearn.clone copies
