//! Finds what a script's functions may read and change outside themselves.
//!
//! That decides whether the script may run on many threads, how long a pile's value may be kept,
//! which fields Lua must be given, and what the compiler may take as constant. Every answer errs on
//! the safe side.
//!
//! Each function is walked with a set of [`Node`]s for each register: the things from outside that
//! it may hold. A node that is stored, passed or returned has *escaped*, and from then on any
//! [`Node::Unknown`] may be it. So `local t = {}; t[1] = 5` changes nothing outside, and
//! `local t = CACHE; t[1] = 5` changes `CACHE`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::Hook;
use super::bytecode::{Instruction, Operand, Prototype, Run, Upvalue};
use super::snapshot::{FunctionId, LocalId, Snapshot, TableId, Value};
use crate::bits::ones;
use crate::format::{FieldId, Kind, Layout};

/// A bit for each of a case's fields.
pub(super) type FieldSet = u16;

/// The library's functions that change a table, those that keep one, and those that return an
/// argument.
const MUTATORS: [&str; 4] = ["table.insert", "table.move", "table.remove", "table.sort"];
const KEEPERS: [&str; 2] = ["pairs", "table.pack"];
const PASSERS: [&str; 5] = ["assert", "ipairs", "math.max", "math.min", "select"];

/// A variable outside the running function, or an object that a value may refer to.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Node {
    Global(Arc<[u8]>),
    Local(LocalId),
    Table(TableId),
    Function(FunctionId),
    Library(Arc<str>),
    /// The table of the globals, through which any of them may be read or set.
    Globals,
    /// Any table or function inside this table, at any depth.
    Within(TableId),
    /// A list of the case.
    Input,
    /// A table that this call has made.
    Fresh,
    /// Anything that has escaped, or that any call has made.
    Unknown,
}

type Nodes = BTreeSet<Node>;

/// Whether `value` or `moves` reads something that another of the script's functions changes.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(super) enum Sharing {
    /// Nothing is shared, so a value holds for every case with the same fields.
    #[default]
    None,
    /// The other function makes all its changes before it asks for a value.
    SetBeforeUse,
    /// The shared state may change between two calls of `grundy`.
    SetBetweenUses,
}

/// The results of the analysis.
#[derive(Debug)]
pub(super) struct Effects {
    /// The variables and tables that some function may change, apart from the fields.
    changed: Nodes,
    /// The fields that each [`Hook`] may use.
    fields: [FieldSet; Hook::ALL.len()],
    sharing: [Sharing; Hook::ALL.len()],
    /// Whether a function other than `adjust` may set a field, or change its list.
    pub(super) changes_fields: bool,
    /// Whether `value` or `moves` may set a field that it reads, or change that field's list.
    pub(super) rule_changes_fields: bool,
    /// Whether each [`Hook`] may call `grundy`, and whether `wins` may call `value`.
    pub(super) calls_grundy: [bool; Hook::ALL.len()],
    pub(super) wins_calls_value: bool,
    /// Whether any function may call `leave`.
    pub(super) calls_leave: bool,
    /// Whether `moves` may change something outside itself.
    pub(super) moves_has_state: bool,
    /// Whether every call is free of side effects.
    pub(super) is_stateless: bool,
}

impl Effects {
    /// Analyses a script. With `trusts_caches`, anything that `value` or `moves` may change itself
    /// counts as its own cache, even if another function calls the same code.
    pub(super) fn of(snapshot: &Snapshot, layout: &Layout, trusts_caches: bool) -> Effects {
        let field = |id| Node::Global(layout.name(id).as_str().as_bytes().into());
        let fields: Vec<_> = layout.ids().map(field).collect();
        let lists = layout.ids().filter(|&id| layout.kind(id) != Kind::Number);
        let mut analysis = Analysis {
            snapshot,
            lists: lists.map(field).collect(),
            changed: Nodes::new(),
            escaped: Nodes::new(),
            summaries: BTreeMap::new(),
        };
        // A variable that changes may hold more than the snapshot shows, and so more may change.
        let uses = loop {
            let hook = |hook| snapshot.hook(hook).and_then(node);
            let uses = Hook::ALL.map(|name| analysis.reach(hook(name)));
            let changed = analysis.changes(uses.iter().flatten());
            if changed.is_subset(&analysis.changed) {
                break uses;
            }
            analysis.changed.extend(changed);
            analysis.summaries.clear();
        };

        let is_input = |node: &Node| *node == Node::Input || fields.contains(node);
        let mut changed = analysis.changed.clone();
        changed.retain(|node| !is_input(node));
        let is_used = |node: Node| uses.iter().any(|used| used.contains(&node));
        let is_wild = is_used(Node::Globals);
        let of_cases = Hook::ALL.into_iter().filter(|hook| !hook.takes_pile());
        let of_cases = Nodes::from_iter(of_cases.flat_map(|hook| uses[hook as usize].clone()));
        let sharing = uses.each_ref().map(|used| {
            let is_own = |node: &&Node| trusts_caches && used.contains(node);
            let mut shared = analysis.changes(of_cases.iter().filter(|node| !is_own(node)));
            shared.retain(|node| used.contains(node) && !is_input(node));
            if is_wild && !of_cases.is_empty() || analysis.interleaves(&of_cases, &shared) {
                Sharing::SetBetweenUses
            } else if shared.is_empty() {
                Sharing::None
            } else {
                Sharing::SetBeforeUse
            }
        });
        let fields_of = |hook: Hook| {
            let used = &uses[hook as usize];
            // What another function has stored may be a function, which may read any field.
            let may_use_all = is_wild
                || hook == Hook::Adjust
                || sharing[hook as usize] != Sharing::None
                || !hook.takes_pile() && !used.is_disjoint(&changed);
            field_set(layout, |id| may_use_all || used.contains(&fields[id]))
        };
        let changes_of = |hook: Hook| analysis.changes(&uses[hook as usize]);
        let changes_own_fields = |hook: Hook| {
            let reads_list = !uses[hook as usize].is_disjoint(&analysis.lists);
            let is_own = |node: &Node| fields.contains(node) || reads_list && *node == Node::Input;
            changes_of(hook).iter().any(is_own)
        };
        let but_adjust = Hook::ALL.into_iter().filter(|&hook| hook != Hook::Adjust);
        let own_changes = analysis.changes(but_adjust.flat_map(|hook| &uses[hook as usize]));
        let calls = |name: &str| is_wild || is_used(Node::Library(name.into()));
        let may_call = |hook: Hook, callee: &Node| is_wild || uses[hook as usize].contains(callee);
        let value = snapshot.hook(Hook::Value).and_then(node);
        Effects {
            fields: Hook::ALL.map(fields_of),
            sharing,
            changes_fields: is_wild || own_changes.iter().any(is_input),
            rule_changes_fields: changes_own_fields(Hook::Value) || changes_own_fields(Hook::Moves),
            moves_has_state: !changes_of(Hook::Moves).iter().all(is_input),
            calls_grundy: Hook::ALL.map(|hook| may_call(hook, &Node::Library("grundy".into()))),
            wins_calls_value: value.is_some_and(|value| may_call(Hook::Wins, &value)),
            calls_leave: calls("leave"),
            is_stateless: changed.is_empty() && !calls("print") && !calls(""),
            changed: if is_wild {
                [Node::Globals].into()
            } else {
                changed
            },
        }
    }

    pub(super) fn fields(&self, hook: Hook) -> FieldSet {
        self.fields[hook as usize]
    }

    pub(super) fn sharing(&self, hook: Hook) -> Sharing {
        self.sharing[hook as usize]
    }

    /// Whether a variable or a table always stays as the snapshot has it.
    pub(super) fn is_constant(&self, node: &Node) -> bool {
        !self.changed.contains(node) && !self.changed.contains(&Node::Globals)
    }
}

/// The fields that pass a test.
pub(super) fn field_set(layout: &Layout, test: impl Fn(FieldId) -> bool) -> FieldSet {
    (layout.ids()).fold(0, |set, id| set | FieldSet::from(test(id)) << id)
}

pub(super) fn field_ids(fields: FieldSet) -> impl Iterator<Item = FieldId> {
    ones(fields.into()).map(|field| field as FieldId)
}

fn node(value: &Value) -> Option<Node> {
    match value {
        &Value::Table(id) => Some(Node::Table(id)),
        &Value::Function(id) => Some(Node::Function(id)),
        Value::Library(name) => Some(Node::Library(name.clone())),
        Value::Globals => Some(Node::Globals),
        _ => None,
    }
}

/// The state of the analysis of one script.
struct Analysis<'a> {
    snapshot: &'a Snapshot,
    /// The fields that are lists.
    lists: Nodes,
    /// The variables and tables that are known so far to change.
    changed: Nodes,
    escaped: Nodes,
    summaries: BTreeMap<FunctionId, Summary>,
}

/// The effects of one function, without those of the functions that it calls.
#[derive(Default)]
struct Summary {
    /// The variables that it names.
    uses: Nodes,
    /// The variables that it sets and the tables that it changes, each with its time.
    changes: BTreeSet<(Time, Node)>,
    calls: BTreeSet<(Time, Node)>,
}

/// The span of time in which an instruction may run, from the start of its outermost loop up to the
/// instruction itself.
type Time = (usize, usize);

impl Analysis<'_> {
    /// Finds everything that a call of `start` may use, and summarises each function on the way.
    fn reach(&mut self, start: impl IntoIterator<Item = Node>) -> Nodes {
        let snapshot = self.snapshot;
        let mut found = Nodes::new();
        let mut waiting: Vec<_> = start.into_iter().collect();
        while let Some(next) = waiting.pop() {
            if !found.insert(next.clone()) {
                continue;
            }
            match next {
                Node::Global(name) => waiting.extend(node(snapshot.global(&name))),
                Node::Local(id) => waiting.extend(node(&snapshot.locals[id])),
                Node::Table(id) => waiting.extend(snapshot.tables[id].contents().filter_map(node)),
                Node::Function(id) => waiting.extend(self.summary(id).uses.iter().cloned()),
                _ => {}
            }
        }
        found
    }

    fn summary(&mut self, id: FunctionId) -> &Summary {
        if !self.summaries.contains_key(&id) {
            let function = &self.snapshot.functions[id];
            let upvalues: Vec<_> = function.upvalues.iter().copied().map(Some).collect();
            let mut summary = Summary::default();
            Walk::run(self, &mut summary, &function.prototype, &upvalues, false);
            self.summaries.insert(id, summary);
        }
        &self.summaries[&id]
    }

    fn summaries_of<'n>(
        &self,
        nodes: impl IntoIterator<Item = &'n Node>,
    ) -> impl Iterator<Item = &Summary> {
        nodes.into_iter().filter_map(|node| match node {
            Node::Function(id) => self.summaries.get(id),
            _ => None,
        })
    }

    /// The variables and tables that the functions among `nodes` may change.
    fn changes<'n>(&self, nodes: impl IntoIterator<Item = &'n Node>) -> Nodes {
        let changes = self.summaries_of(nodes).flat_map(|own| &own.changes);
        let mut changed = self.resolve(changes.map(|(_, node)| node.clone()));
        changed.retain(|node| !matches!(node, Node::Function(_) | Node::Library(_)));
        changed
    }

    /// Expands each node that stands for many objects into those objects.
    fn resolve(&self, nodes: impl IntoIterator<Item = Node>) -> Nodes {
        let with_contents = |node: Node| match node {
            Node::Table(id) => vec![node, Node::Within(id)],
            _ => vec![node],
        };
        let mut found = Nodes::new();
        let mut waiting: Vec<_> = nodes.into_iter().collect();
        while let Some(next) = waiting.pop() {
            match next {
                _ if !found.insert(next.clone()) => {}
                Node::Unknown => {
                    waiting.extend(self.escaped.iter().cloned().flat_map(with_contents))
                }
                Node::Within(id) => {
                    let contents = self.snapshot.tables[id].contents().filter_map(node);
                    waiting.extend(contents.flat_map(with_contents));
                }
                _ => {}
            }
        }
        found.retain(|node| !matches!(node, Node::Unknown | Node::Within(_) | Node::Fresh));
        found
    }

    /// Whether one of `functions` may call `grundy`, and then change some of `shared`.
    fn interleaves(&mut self, functions: &Nodes, shared: &Nodes) -> bool {
        if shared.is_empty() {
            return false;
        }
        let events = |summary: &Summary| (summary.changes.clone(), summary.calls.clone());
        let events: Vec<_> = self.summaries_of(functions).map(events).collect();
        events.into_iter().any(|(changes, calls)| {
            let (mut first_use, mut last_change) = (usize::MAX, 0);
            for ((_, at), changed) in changes {
                if !self.resolve([changed]).is_disjoint(shared) {
                    last_change = last_change.max(at);
                }
            }
            for ((earliest, at), callee) in calls {
                let used = self.reach(self.resolve([callee]));
                if used.contains(&Node::Library("grundy".into())) {
                    first_use = first_use.min(earliest);
                }
                if !self.changes(&used).is_disjoint(shared) {
                    last_change = last_change.max(at);
                }
            }
            first_use < last_change || last_change == usize::MAX
        })
    }
}

/// A walk over one function, which follows the nodes through its registers.
struct Walk<'a, 'b> {
    analysis: &'a mut Analysis<'b>,
    summary: &'a mut Summary,
    /// The local variable behind each upvalue, or `None` if it belongs to a call that is under way.
    upvalues: &'a [Option<LocalId>],
    prototype: &'a Prototype,
    /// The registers whose locals an inner function shares.
    captured: BTreeSet<usize>,
    registers: Vec<Nodes>,
    at: usize,
    time: Time,
}

impl Walk<'_, '_> {
    /// Adds a function's effects to `summary`. An inner function may run at any time.
    fn run(
        analysis: &mut Analysis<'_>,
        summary: &mut Summary,
        prototype: &Prototype,
        upvalues: &[Option<LocalId>],
        is_inner: bool,
    ) {
        let mut captured = BTreeSet::new();
        for child in &prototype.children {
            let inherit = |upvalue: &Upvalue| {
                if upvalue.is_register {
                    captured.insert(upvalue.index);
                    return None;
                }
                upvalues[upvalue.index]
            };
            let inherited: Vec<_> = child.upvalues.iter().map(inherit).collect();
            Walk::run(analysis, summary, child, &inherited, true);
        }
        let len = prototype.code.len();
        let mut earliest: Vec<_> = (0..len).collect();
        for at in 0..len {
            for start in prototype.successors(at).filter(|&start| start <= at) {
                // No instruction has an earlier start than one before it.
                let first = earliest[start];
                earliest[start..=at].fill(first);
            }
        }

        let mut walk = Walk {
            analysis,
            summary,
            upvalues,
            prototype,
            captured,
            at: 0,
            registers: vec![Nodes::new(); prototype.registers],
            time: (0, 0),
        };
        walk.registers[..prototype.parameters].fill([Node::Unknown].into());
        // The registers at the start of each block. A block is walked again when they grow.
        let mut blocks = BTreeMap::from([(0, walk.registers.clone())]);
        let mut waiting = BTreeSet::from([0]);
        while let Some(mut at) = waiting.pop_first() {
            walk.registers.clone_from(&blocks[&at]);
            loop {
                walk.time = if is_inner {
                    (0, usize::MAX)
                } else {
                    (earliest[at], at)
                };
                walk.at = at;
                walk.step(&prototype.code[at]);
                if prototype.successors(at).ne([at + 1]) {
                    break;
                }
                at += 1;
            }
            for next in prototype.successors(at) {
                let old = blocks.get(&next);
                let mut merged = walk.registers.clone();
                for (merged, old) in merged.iter_mut().zip(old.into_iter().flatten()) {
                    merged.extend(old.iter().cloned());
                }
                if old != Some(&merged) {
                    blocks.insert(next, merged);
                    waiting.insert(next);
                }
            }
        }
    }

    fn step(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Move(to, ref from) => {
                let nodes = self.read(from);
                self.write_one(to, nodes);
            }
            Instruction::SetUpvalue(upvalue, from) => {
                self.escape(self.registers[from].clone());
                if let Some(id) = self.upvalues[upvalue] {
                    self.change([Node::Local(id)]);
                    self.summary.uses.insert(Node::Local(id));
                }
            }
            Instruction::Get(to, [ref table, ref key]) => {
                let nodes = self.get(table, key);
                self.write_one(to, nodes);
            }
            Instruction::Method(to, [ref object, ref key]) => {
                let methods = Snapshot::STRING_METHODS;
                self.summary.uses.insert(Node::Table(methods));
                let mut nodes = self.get(object, key);
                nodes.extend(self.get(&Operand::Constant(Value::Table(methods)), key));
                let object = self.read(object);
                self.write_one(to + 1, object);
                self.write_one(to, nodes);
            }
            Instruction::Set([ref table, ref key, ref value]) => {
                let stored = &self.read(key) | &self.read(value);
                self.escape(stored);
                let changed = match self.global(table, key) {
                    Some(global) => [global].into(),
                    None => self.read(table),
                };
                self.change(changed);
            }
            Instruction::NewTable(to) => self.write_one(to, [Node::Fresh].into()),
            Instruction::SetList(_, run, _) | Instruction::Return(run) => {
                self.escape(self.all(run))
            }
            Instruction::Call(arguments, results) => self.call(arguments, results),
            Instruction::Iterate(base, len) => {
                self.call(Run::new(base + 1, Some(2)), Run::new(base + 4, Some(len)));
            }
            Instruction::IterateNext(base, _) => {
                self.write_one(base + 2, self.registers[base + 4].clone());
            }
            Instruction::Test(to, from, _) => {
                self.write_one(to, &self.registers[to] | &self.registers[from]);
            }
            Instruction::Closure(to, child) => {
                self.write_one(to, [Node::Unknown].into());
                let upvalues = self.prototype.children[child].upvalues.iter();
                for &Upvalue { index, .. } in upvalues.filter(|upvalue| upvalue.is_register) {
                    self.write_one(index, self.registers[index].clone());
                }
            }
            Instruction::Varargs(run) => {
                self.write(run.registers(self.registers.len()), [Node::Unknown].into());
            }
            Instruction::Binary(to, ..) | Instruction::Unary(to, ..) => {
                self.write_one(to, Nodes::new());
            }
            Instruction::ForStart(base, _) => self.write(base..base + 4, Nodes::new()),
            Instruction::Nils(ref registers) => self.write(registers.clone(), Nodes::new()),
            _ => {}
        }
    }

    fn call(&mut self, arguments: Run, results: Run) {
        let given = self.all(arguments);
        let contents = self.contents(&given);
        let mut returned = Nodes::from([Node::Unknown]);
        let callees = self.registers[arguments.first - 1].clone();
        for callee in &callees {
            self.summary.calls.insert((self.time, callee.clone()));
            match callee {
                Node::Library(name) if MUTATORS.contains(&&**name) => {
                    let changed = match &**name {
                        "table.move" => arguments,
                        _ => Run::new(arguments.first, Some(1)),
                    };
                    self.change(self.all(changed));
                    self.escape(given.clone());
                }
                Node::Library(name) if !KEEPERS.contains(&&**name) => {
                    returned.extend(contents.iter().cloned());
                    if PASSERS.contains(&&**name) {
                        returned.extend(given.iter().cloned());
                    }
                }
                Node::Library(_) | Node::Function(_) => self.escape(given.clone()),
                // An unknown function may be one of the mutators.
                _ => {
                    self.change(given.clone());
                    self.escape(given.clone());
                }
            }
        }
        let registers = results.registers(self.registers.len());
        self.write(registers.clone(), returned);
        if callees == [Node::Library("ipairs".into())].into() && !registers.is_empty() {
            self.write_one(results.first, [Node::Library("next".into())].into());
        }
    }

    /// The global that `table[key]` names, if it clearly names one.
    fn global(&mut self, table: &Operand, key: &Operand) -> Option<Node> {
        let (&Operand::Upvalue(upvalue), Operand::Constant(Value::Text(name))) = (table, key)
        else {
            return None;
        };
        let local = self.upvalues[upvalue]?;
        let is_plain = self.analysis.snapshot.locals[local] == Value::Globals;
        let global = is_plain.then(|| Node::Global(name.clone()))?;
        self.summary.uses.insert(global.clone());
        Some(global)
    }

    fn get(&mut self, table: &Operand, key: &Operand) -> Nodes {
        let snapshot = self.analysis.snapshot;
        if let Some(ref global @ Node::Global(ref name)) = self.global(table, key) {
            let mut nodes = self.held_by(global, snapshot.global(name));
            nodes.extend(self.analysis.lists.contains(global).then_some(Node::Input));
            return nodes;
        }
        let tables = self.read(table);
        match (tables.first(), key) {
            (Some(table @ &Node::Table(id)), Operand::Constant(name @ Value::Text(_)))
                if tables.len() == 1 =>
            {
                self.held_by(table, snapshot.tables[id].field(name))
            }
            _ => self.contents(&tables),
        }
    }

    /// What a variable or a table's entry may hold, if the snapshot has `value` there.
    fn held_by(&self, place: &Node, value: &Value) -> Nodes {
        let may_change = self.analysis.changed.contains(place);
        let later = may_change.then_some(Node::Unknown);
        node(value).into_iter().chain(later).collect()
    }

    /// What an entry of one of `tables` may hold.
    fn contents(&self, tables: &Nodes) -> Nodes {
        let inner = tables.iter().map(|table| match *table {
            Node::Table(id) | Node::Within(id) => Node::Within(id),
            Node::Input => Node::Input,
            _ => Node::Unknown,
        });
        let is_made = !tables.is_empty();
        inner.chain(is_made.then_some(Node::Unknown)).collect()
    }

    fn read(&mut self, operand: &Operand) -> Nodes {
        match *operand {
            Operand::Register(register) => self.registers[register].clone(),
            Operand::Constant(ref value) => node(value).into_iter().collect(),
            Operand::Upvalue(upvalue) => match self.upvalues[upvalue] {
                Some(id) => {
                    self.summary.uses.insert(Node::Local(id));
                    self.held_by(&Node::Local(id), &self.analysis.snapshot.locals[id])
                }
                None => [Node::Unknown].into(),
            },
        }
    }

    fn all(&self, run: Run) -> Nodes {
        let registers = run.registers(self.registers.len());
        let registers = registers.filter_map(|register| self.registers.get(register));
        registers.flatten().cloned().collect()
    }

    fn write(&mut self, registers: Range<usize>, nodes: Nodes) {
        registers.for_each(|register| self.write_one(register, nodes.clone()));
    }

    fn write_one(&mut self, register: usize, mut nodes: Nodes) {
        if self.captured.contains(&register) && self.prototype.is_local(register, self.at) {
            self.escape(nodes.clone());
            nodes.insert(Node::Unknown);
        }
        self.registers[register] = nodes;
    }

    fn escape(&mut self, nodes: Nodes) {
        self.analysis.escaped.extend(nodes);
    }

    fn change(&mut self, nodes: impl IntoIterator<Item = Node>) {
        let changes = nodes.into_iter().map(|node| (self.time, node));
        self.summary.changes.extend(changes);
    }
}
