"""The ledger: what was approved, edited, held, sent, opted out of or erased, and by whom."""

from gradpath.store.ledger.consent import Consent
from gradpath.store.ledger.deliveries import Deliveries
from gradpath.store.ledger.doubts import Doubts
from gradpath.store.ledger.editing import Editing
from gradpath.store.ledger.erasing import Erasing
from gradpath.store.ledger.forecasts import Forecasts
from gradpath.store.ledger.goals import Goals
from gradpath.store.ledger.openings import OpenOpportunities
from gradpath.store.ledger.retention import Retention
from gradpath.store.ledger.reviews import Reviews
from gradpath.store.ledger.standings import Standings


class Ledger(
    Editing,
    Reviews,
    Standings,
    Goals,
    OpenOpportunities,
    Deliveries,
    Retention,
    Consent,
    Doubts,
    Erasing,
    Forecasts,
):
    """The record of one study's letters that outlasts its runs.

    It alone answers "may this person get this text?" and "what did they get?". `study` is the
    study file's name, or None for whichever ran last, and `folder` holds that file if it is not
    beside the database. Changes are logged as `who`'s. With a `caseload`, it finds only the
    students of the adviser with that name.

        ledger = Ledger(Store(Path("gradpath.db")), "study.toml", who="Front desk")
        ledger.hold(["0401"], "Asked us to wait until March.")
    """
