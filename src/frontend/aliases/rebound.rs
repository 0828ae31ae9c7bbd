//! Lets a parameter that is rebound on some paths still be the caller's object on the others.
//!
//! Such a parameter is normally a copy, which shares with the caller's object. If a write would show
//! that, the new object gets a variable of its own, and the code that follows is written once for each.
//!
//! ```text
//! if (fresh) ball = { speed: 9 };      if (fresh) { own = { speed: 9 }; isRebound = true; }
//! ball.speed += 1;                     if (isRebound) own.speed += 1; else ball.speed += 1;
//! ```

use crate::budget::Cost;
use crate::frontend::ids::{InstanceId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, Kind, Var, VarKind};
use crate::frontend::types::{BOOL, Ty};
use crate::stack::with_stack;

/// Rewrites each such parameter that can be, and says whether there was any.
pub fn split_parameters(checked: &mut Checked) -> bool {
    let (live, mut has_split): (Vec<_>, _) = (checked.live_instances().collect(), false);
    for &id in &live {
        for parameter in checked.instances[id].parameters.clone() {
            let var = &checked.vars[parameter];
            let is_captured = || live.iter().any(|other| checked.instances[*other].captures.contains_key(&parameter));
            if var.is_alias && var.is_assigned && checked.types.budget.spend(live.len(), Cost::Item) && !is_captured() {
                has_split |= split(checked, id, parameter).is_some();
            }
        }
    }
    has_split
}

fn split(checked: &mut Checked, id: InstanceId, parameter: VarId) -> Option<()> {
    // The work is done on a copy, since a rebinding inside a larger expression stops it.
    let mut body = std::mem::take(&mut checked.instances[id].body);
    let root = body.copy(body.root);
    let Var { ty, span, ref name, .. } = checked.vars[parameter];
    let [own, is_rebound] = [(name.clone(), ty), (format!("{name}_is_rebound").into(), BOOL)].map(|(name, ty)| {
        checked.vars.push(Var {
            name,
            span,
            ty,
            kind: VarKind::Let,
            owner: id,
            constant: None,
            is_alias: false,
            is_assigned: true,
            is_in_buffer: false,
        })
    });
    let outcome = Splitter { checked, body: &mut body, parameter, own, is_rebound }.function(root);
    if outcome.is_some() {
        body.root = root;
        checked.vars[parameter].is_assigned = false;
    }
    checked.instances[id].body = body;
    outcome
}

struct Splitter<'s, 'a> {
    checked: &'s mut Checked<'a>,
    body: &'s mut Body,
    parameter: VarId,
    own: VarId,
    is_rebound: VarId,
}

impl<'a> Splitter<'_, 'a> {
    fn add(&mut self, kind: Kind, ty: Ty<'a>) -> NodeId {
        self.body.add(kind, self.checked.types.intern(ty), self.checked.vars[self.parameter].span, None)
    }

    fn is_parameter(&self, node: NodeId) -> bool {
        matches!(self.body[node].kind, Kind::Local(var) if var == self.parameter)
    }

    fn contains(&self, node: NodeId, is_sought: impl Fn(NodeId) -> bool) -> bool {
        let paid_for = self.body.descendants(node).take_while(|_| self.checked.types.budget.spend(1, Cost::Step));
        paid_for.into_iter().any(is_sought)
    }

    fn rebinds(&self, node: NodeId) -> bool {
        self.contains(node, |inner| matches!(self.body[inner].kind, Kind::Assign(to, _) if self.is_parameter(to)))
    }

    /// An earlier parameter may have had the block that detaches this one written twice.
    fn function(&mut self, root: NodeId) -> Option<()> {
        let nodes: Vec<_> = self.body.descendants(root).collect();
        for node in nodes {
            let Kind::Block(list) = self.body[node].kind else { continue };
            let detaches = |node: &NodeId| matches!(self.body[*node].kind, Kind::Detach(var) if var == self.parameter);
            let Some(position) = self.body[list].iter().position(detaches) else { continue };
            let (mut statements, rest) =
                (self.body[list][..position].to_vec(), self.body[list][position + 1..].to_vec());
            statements.extend([self.own, self.is_rebound].map(|var| self.add(Kind::Let(var, None), Ty::Void)));
            statements.extend(self.statements(rest)?);
            self.body[node].kind = Kind::Block(self.body.list(statements));
        }
        Some(())
    }

    /// Those after the last rebinding are written twice as a whole, so that their names stay names.
    fn statements(&mut self, mut statements: Vec<NodeId>) -> Option<Vec<NodeId>> {
        let tail = statements.split_off(statements.iter().rposition(|node| self.rebinds(*node)).map_or(0, |at| at + 1));
        let tail = Kind::Block(self.body.list(tail));
        statements.push(self.add(tail, Ty::Void));
        statements.iter().try_for_each(|statement| self.node(*statement))?;
        Some(statements)
    }

    fn node(&mut self, node: NodeId) -> Option<()> {
        if !self.contains(node, |inner| self.is_parameter(inner)) {
            return Some(());
        }
        let is_statement = self.checked.types[self.body[node].ty] == Ty::Void;
        match self.body[node].kind {
            Kind::Let(_, Some(value)) | Kind::Alias(_, value) if !self.rebinds(value) => self.write_twice(value),
            Kind::Pin(_) => return None,
            Kind::Clause { body, .. } => return self.node(body?),
            _ if !self.rebinds(node) => self.write_twice(node),
            Kind::Assign(target, value) if self.is_parameter(target) && !self.rebinds(value) => {
                self.node(value)?;
                self.rebind(node, target, value);
            }
            Kind::Block(list) if is_statement => {
                let statements = with_stack(|| self.statements(self.body[list].to_vec()))?;
                self.body[node].kind = Kind::Block(self.body.list(statements));
            }
            Kind::If(..) | Kind::Loop(_) | Kind::Labeled(..) | Kind::Switch(..) if is_statement => {
                let mut children = Vec::new();
                self.body.for_each_child(node, |child| children.push(child));
                return with_stack(|| children.into_iter().try_for_each(|child| self.node(child)));
            }
            _ => return None,
        }
        Some(())
    }

    fn rebind(&mut self, assignment: NodeId, target: NodeId, value: NodeId) {
        self.body[target].kind = Kind::Local(self.own);
        let store = self.add(Kind::Assign(target, value), self.checked.vars[self.own].ty);
        let (flag, truth) = (self.add(Kind::Local(self.is_rebound), BOOL), self.add(Kind::Literal, BOOL));
        self.body.set_constant(truth, true.into());
        let note = self.add(Kind::Assign(flag, truth), BOOL);
        self.body[assignment].kind = Kind::Block(self.body.list([store, note]));
        self.body[assignment].ty = self.checked.types.intern(Ty::Void);
    }

    fn write_twice(&mut self, node: NodeId) {
        let (rebound, original) = (self.body.copy(node), self.body.copy(node));
        let mentions: Vec<_> = self.body.descendants(rebound).filter(|inner| self.is_parameter(*inner)).collect();
        mentions.into_iter().for_each(|mention| self.body[mention].kind = Kind::Local(self.own));
        let flag = self.add(Kind::Local(self.is_rebound), BOOL);
        self.body[node].kind = Kind::If(self.add(Kind::Read(flag), BOOL), rebound, Some(original));
    }
}
