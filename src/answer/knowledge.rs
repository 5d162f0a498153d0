//! What one solver's threads have found out about its problem, and share.

use std::sync::Arc;

use crate::game::Tables;
use crate::problem::Problem;
use crate::script::Pool;

pub(crate) struct Knowledge {
    pub(crate) tables: Arc<Tables>,
    /// With none, each input starts the script over.
    pub(crate) scripts: Option<Pool>,
}

impl Knowledge {
    pub(crate) fn new(problem: &Problem, tables: Tables) -> Knowledge {
        Knowledge {
            tables: Arc::new(tables),
            scripts: problem.is_pure().then(Pool::default),
        }
    }
}
